"""Templates: the settings and texts with which a new project can start."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any


@dataclass(frozen=True)
class Template:
    """`example` is a table of tasks, in which `{0}` and `{1}` stand for the first choices."""

    title: str
    about: str
    settings: dict[str, Any]
    example: str = "task,text,gold\nt1,The first post,{0}\nt2,A post with no known label,"


HOW_SURE = "Then say how sure you are, from 1 (a guess) to 5 (certain)."
# Nili Ahmadabadi et al., section 5.1. The texts are model-written, and not the authors' own.
STUDY = {
    "study": True,
    "screening": "both",
    "test_length": 30,
    "ask_demographics": True,
    "bonus_count": 3,
    "paid": True,
}
THREE_POSTS = (
    "task,post1,post2,post3,gold\na1,One post,Another,A third,{0}\na2,First,Second,Third,{1}"
)
IN_ENGLISH = {
    "name": "Who wrote these tweets?",
    "question": "Does this account belong to a man or a woman?",
    "choices": ["Man", "Woman"],
    "instructions": (
        "Each page shows **three tweets from one account**. Decide whether its owner is a man or "
        f"a woman. {HOW_SURE}\n\nThere is no time limit. At the end you will guess how many you "
        "got right, and then see your score."
    ),
    "consent": (
        "This is a study of how people judge their own answers. You will take a memory test with "
        "words, and then guess who wrote some tweets. After each answer you will say how sure "
        "you are.\n\nResults will be "
        "reported for the group, without names. If you have a question, ask the researcher who "
        "sent you this link."
    ),
    "language": "en",
    "bonus_amount": Decimal("10.00"),
}
IN_PERSIAN = {
    "name": "این توییت‌ها را چه کسی نوشته است؟",
    "question": "صاحب این حساب مرد است یا زن؟",
    "choices": ["مرد", "زن"],
    "instructions": (
        "در هر صفحه **سه توییت از یک حساب** می‌بینید. حدس بزنید صاحب حساب مرد است یا زن. سپس "
        "بگویید چقدر مطمئن هستید: از ۱ (فقط حدس) تا ۵ (کاملاً مطمئن).\n\nمحدودیت زمانی ندارید. در "
        "پایان تعداد پاسخ‌های درست خود را تخمین می‌زنید و سپس نمره‌تان را می‌بینید."
    ),
    "consent": (
        "این پژوهش بررسی می‌کند که افراد درستی پاسخ‌های خود را چگونه ارزیابی می‌کنند. نخست در یک "
        "آزمون حافظهٔ واژه‌ها شرکت می‌کنید و سپس حدس می‌زنید چند توییت را چه کسی نوشته است. پس از هر "
        "پاسخ می‌گویید چقدر مطمئن هستید.\n\n"
        "نتایج به‌صورت گروهی و بدون نام گزارش می‌شود. اگر پرسشی دارید، از پژوهشگری "
        "بپرسید که این پیوند را برایتان فرستاده است."
    ),
    "language": "fa",
    "bonus_amount": Decimal(100_000),
    "currency": "تومان",
}

BLANK = Template("Blank", "Your own question and choices.", {"choices": ["Yes", "No"]})
TEMPLATES = {
    "tweets": Template(
        "Tweet classification",
        "Sort short posts by tone, topic or sarcasm.",
        {
            "name": "Tweet classification",
            "question": "What is the tone of this post?",
            "choices": ["Positive", "Neutral", "Negative"],
            "instructions": f"Read the post, and choose the answer that fits best. {HOW_SURE}",
        },
    ),
    "true_false": Template(
        "True or false",
        "Judge statements, and guess who will agree.",
        {
            "name": "True or false",
            "question": "Is this statement true?",
            "choices": ["True", "False"],
            "instructions": f"Decide whether the statement is true. {HOW_SURE}",
            "ask_prediction": True,
        },
        "task,text,gold\ns1,Ice floats on water,{0}\ns2,A statement with no known answer,",
    ),
    "images": Template(
        "Image classification",
        "Say what each picture shows.",
        {
            "name": "Image classification",
            "question": "What does this image show?",
            "choices": ["A person", "An animal", "Something else"],
            "instructions": f"Look at the image, and choose the answer that fits best. {HOW_SURE}",
        },
        "task,image,gold\ni1,first.jpg,{0}\ni2,https://example.org/second.jpg,",
    ),
    "study_en": Template(
        "Confidence study, in English",
        "The experiment of Nili Ahmadabadi et al.",
        STUDY | IN_ENGLISH,
        THREE_POSTS,
    ),
    "study_fa": Template(
        "Confidence study, in Persian",
        "The same, in the paper's own language.",
        STUDY | IN_PERSIAN,
        THREE_POSTS,
    ),
}


def template_named(name: str) -> Template:
    return TEMPLATES.get(name, BLANK)
