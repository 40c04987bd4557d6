from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


class MemorySetup(models.Model):
    """The admin's settings for the memory test. There is one row at most."""

    length = models.PositiveIntegerField(
        default=200, validators=[MinValueValidator(10), MaxValueValidator(1000)]
    )
    word_ms = models.PositiveIntegerField(
        default=1500, validators=[MinValueValidator(300), MaxValueValidator(10_000)]
    )


class WordList(models.Model):
    """Words for the memory test, uploaded by an admin."""

    language = models.CharField(max_length=20, unique=True)
    name = models.CharField(max_length=50)
    words = models.JSONField()
