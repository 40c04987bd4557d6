from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import ADMINS, Endpoint
from metacrowd.pretests.word_lists import MOST_WORDS, add_list, remove_list, words_of
from metacrowd.projects.memory_setup import BUILT_IN, languages
from metacrowd.web.api import PageQuery, Strict, parse, short_page
from metacrowd.web.schema import page_of


class WordListSerializer(Strict):
    language = serializers.CharField(max_length=20, help_text="A code such as de, or pt-br.")
    name = serializers.CharField(max_length=50)
    words = serializers.ListField(child=serializers.CharField(), max_length=MOST_WORDS)
    built_in = serializers.BooleanField(read_only=True)


def _described(language: str, name: str) -> dict[str, object]:
    words = words_of(language)
    return {"language": language, "name": name, "words": words, "built_in": language in BUILT_IN}


class WordLists(Endpoint):
    roles = ADMINS
    lists = True

    @extend_schema(
        summary="List the word lists", parameters=[PageQuery], responses=page_of(WordListSerializer)
    )
    def get(self, request: Request) -> Response:
        return short_page(request, [_described(*language) for language in languages().items()])

    @extend_schema(
        summary="Add a word list, or replace a language's",
        request=WordListSerializer,
        responses={201: WordListSerializer},
    )
    def post(self, request: Request) -> Response:
        given = parse(WordListSerializer, request.data)
        cells = ['"{}"'.format(word.replace('"', '""')) for word in given["words"]]
        data = "\n".join(["word", *cells]).encode()
        added = add_list(given["language"], given["name"], data, "words")
        return Response(_described(added.language, added.name), status=201)


class OneWordList(Endpoint):
    roles = ADMINS

    @extend_schema(summary="Remove a word list", responses={204: None})
    def delete(self, request: Request, language: str) -> Response:
        if language not in languages():
            raise Http404
        if language in BUILT_IN:
            raise serializers.ValidationError("This list is built in, and stays.")
        remove_list(language)
        return Response(status=204)
