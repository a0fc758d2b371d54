"""A form says what it saw."""

from urllib.parse import urlencode

import pytest
from django import forms
from django.http import QueryDict

from games.features.common.forms import SeenForm
from games.features.common.services.seen import check_unchanged
from games.features.common.views.handling import refusals


class TitleForm(SeenForm, forms.Form):
    title = forms.CharField()

    def __init__(self, data, stored):
        super().__init__(data)
        self.shows({"The title": stored})


def save(seen, title, stored):
    form = TitleForm(QueryDict(urlencode({"seen": seen, "title": title})), stored)
    assert form.is_valid()
    with refusals(form):
        check_unchanged(form.saw, {"The title": stored}, {"The title": title})
    return form


def test_a_change_made_meanwhile_is_shown_once_and_the_answers_are_kept():
    form = save(TitleForm(None, "Spring")["seen"].value(), "Autumn", stored="Summer")
    assert "The title was “Spring”, and is now “Summer”." in form.non_field_errors()[0]
    assert form["title"].value() == "Autumn"
    assert not save(form["seen"].value(), "Autumn", stored="Summer").errors


def test_a_form_sent_twice_is_no_conflict():
    assert not save(TitleForm(None, "Spring")["seen"].value(), "Autumn", stored="Autumn").errors


@pytest.mark.parametrize("seen", ["", "[1]", "{", '{"The title": 3}', '{"The title": "\\ud800"}', "[" * 5000])
def test_a_sender_that_does_not_say_what_it_saw_is_not_checked(seen):
    assert not save(seen, "Autumn", stored="Summer").errors
