"""The dashboards' own addresses."""

from django.urls import URLPattern

project_pages: list[URLPattern] = []
project_api: list[URLPattern] = []
api: list[URLPattern] = []
pages: list[URLPattern] = []
