import re
import unicodedata
from fnmatch import fnmatchcase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fcakit import InputError, TextScaler
from fcakit.scaling.texts.api import TextScaling, scale_texts
from fcakit.scaling.texts.options import TextOptions
from fcakit.scaling.texts.spelling import mixed_words
from fcakit.scaling.texts.tokens import TOKEN, Tokens

WORDS = st.sampled_from(["a", "ab", "abc", "abca", "abcb", "cab", "өң"])
TEXTS = st.lists(st.lists(WORDS, min_size=1, max_size=12).map(" ".join), min_size=1, max_size=8)


def naive_has(text, attribute):
    term, sign, value = re.fullmatch(r"([^=>≤]+)([=>≤]?)([\d.]*)%?", attribute).groups()
    words, parts = text.split(), term.split()
    runs = (words[k : k + len(parts)] for k in range(len(words) - len(parts) + 1))
    share = 100 * sum(all(map(fnmatchcase, run, parts)) for run in runs) / len(words)
    return share > float(value or 0) if sign in ("", ">") else share <= float(value)


@settings(max_examples=40)
@given(TEXTS, TEXTS, st.integers(1, 3), st.integers(0, 3))
def test_each_attribute_means_what_it_says(texts, unseen, ngrams, characters):
    options = TextOptions(ngrams=ngrams, beginnings=3, characters=characters, markers=["a* cab"])
    scaling, (context, *_) = TextScaling.fit(texts, options)
    assert context == scaling.apply(texts).context
    for k, text in enumerate(texts + unseen):
        wanted = {a for a in scaling.attributes if naive_has(text, a)}
        common = [scaling.terms[k] for k in scaling.common]
        if common and not any(naive_has(text, term) for term in common):
            wanted = {a for a in wanted if a in scaling.terms and a[0] != "*"}
        assert set(scaling.apply(texts + unseen).context.intent([k])) == wanted


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Өөренир ЧҮВЕ аңаа, ада-ие", "өөренир чүве аңаа , ада-ие"),
        (unicodedata.normalize("NFD", "Café йод ёж"), "café йод ёж"),
        ("за́мок ﬁne co\xadop Straße İz", "замок fine coop strasse iz"),
        ("don’t well‑known 3.14 a--b", "don't well-known 3.14 a — b"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("мʼята «да»… 1,5 x- -y", "м'ята \" да ... 1,5 x - y"),
        ("Işık ışık IŞIK İz", "ışık iz"),
        ("It is I", "it is i"),
        ("govern-\nment, gov-\r\n  ernment, gover\xad\nnment", "government ,"),
        ("well-known, well-\nknown Anglo-\nSaxon 1-\n2", "well-known , anglo-saxon 1 - 2"),
        ("Cлово слoвo cop Microsoftом", "слово cop microsoftом"),
        ("中文 ok", "中 文 ok"),
        ("\ufeffa*b 👍🏽", "a ∗ b 👍🏽"),
    ],
)
def test_tokens(text, words):
    _, (context, *_) = TextScaling.fit([text], TextOptions(ngrams=1, beginnings=0, frequent=0))
    assert set(context.attributes) == set(words.split())


def test_frequencies_tell_apart_texts_with_the_same_words():
    context = scale_texts(["on " * k + "upon " * (20 - k) for k in (2, 6, 12, 18)], frequent=5)
    assert context.extent("on>45%") == context.extent("upon≤55%") == ("2", "3")


def test_a_stem_is_shown_as_its_commonest_form():
    scaling, (context, *_) = TextScaling.fit(["конь кони кони", "степь"], TextOptions("russian", 1))
    assert context.attributes == ("кони", "степь")
    assert scaling.apply(["Коня!"]).context.intent("0") == ("кони",)
    assert scaling.finder("Дай Коня!")("кони") == [(4, 8)]


def test_markers_are_kept_and_found_in_place():
    options = TextOptions(markers=["Grey * horse*", "never seen"], words=False, frequent=0)
    scaling, (context, *_) = TextScaling.fit({"x": "a grey old horse", "y": "grey horse"}, options)
    assert context.attributes == ("grey * horse*", "never seen")
    assert context.extent("grey * horse*") == ("x",)
    text = "Café: GREY\n  wild horses."
    assert [text[a:b] for a, b in scaling.finder(text)("grey * horse*")] == ["GREY\n  wild horses"]


def test_rare_terms_are_dropped_among_many_texts():
    assert scale_texts([f"common w{k}" for k in range(30)]).attributes == ("common",)


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ("one text", {}, "a list of texts"),
        ([], {}, "no texts"),
        (["", " "], {}, "no words"),
        ([b"bytes"], {}, "text 0 must be a string"),
        (["a", "b"], {"min_texts": 2}, "lower min_texts"),
        (["a"], {"stem": "tuvan"}, "no stemmer for 'tuvan'"),
        (["a"], {"ngrams": 0}, "ngrams is"),
        (["a"], {"style": True, "ngrams": 2}, "single words"),
        (["a"], {"words": False}, "markers or characters"),
    ],
)
def test_bad_input(texts, options, message):
    with pytest.raises(InputError, match=message):
        scale_texts(texts, **options)


def test_a_context_of_texts_has_only_the_punctuation_that_is_asked_for():
    texts = ["Well, yes!", "No, no."]
    assert set(scale_texts(texts).attributes) == {"well", "yes", "no"}
    assert set(scale_texts(texts, markers=["!"]).attributes) == {"well", "yes", "no", "!"}


ODD = "aЯ1٣ \n.,-‐'’*«中あｶﾞ각ᄀ각กำက္\u0301\xad\u200d\u0600\x00\x1c👍🏽🇩‼𠀀\ud800"


@settings(max_examples=500)
@given(st.lists(st.text(st.sampled_from(ODD), max_size=12) | st.text(max_size=6), max_size=4))
def test_the_compiled_pass_finds_what_the_pattern_finds(texts):
    tokens = Tokens.written(texts)
    for k, text in enumerate(texts):
        found = tokens.codes[tokens.offsets[k] : tokens.offsets[k + 1]]
        wanted = [token for form in text.split() for token in TOKEN.findall(form)]
        assert [tokens.words[code] for code in found] == wanted


def test_a_vocabulary_may_be_as_long_as_the_text():
    letters = [chr(0x4E00 + k) for k in range(20_000)]
    assert Tokens.written(["".join(letters)]).words == letters


def test_phrases_without_spaces_are_shown_and_found_so():
    scaling, (context, *_) = TextScaling.fit(["明月光, old moon"], TextOptions())
    assert set(context.attributes) == {*"明月光,", "明月", "月光", "old", "moon"}
    assert scaling.finder("看明月")("明月") == [(1, 3)]


def test_a_broken_word_is_found_in_its_place():
    scaling, _ = TextScaling.fit(["government"], TextOptions())
    assert scaling.finder("A govern-\n ment, a government")("government") == [(2, 15), (19, 29)]


def test_look_alikes_are_listed():
    assert list(mixed_words("Cлово и слoво, cop, Microsoftом")) == ["Cлово", "слoво"]


def test_style_has_no_names_numbers_or_punctuation():
    texts = ["But I saw Barchester, but 12 men!", "I saw Barchester. But men, 12"]
    assert scale_texts(texts, style=True).attributes == ("but", "i", "men", "saw")
    assert scale_texts(["THE END"], style=True).attributes == ("end", "the")


def test_thresholds_of_one_word_are_joined():
    context = scale_texts(["on " * k + "upon " * (20 - k) for k in (2, 6, 12, 18)], frequent=5)
    assert context.conditions(["on", "on>20%", "on>45%", "on≤75%"]) == ("45% < on ≤ 75%",)


@settings(max_examples=40)
@given(TEXTS, TEXTS, st.sampled_from([None, "english"]), st.randoms(use_true_random=False))
def test_a_trimmed_scaling_gives_the_same_attributes(texts, unseen, stem, random):
    texts = [text.replace("abcb", "abcas") for text in texts]
    options = TextOptions(stem, 2, beginnings=3, markers=["*s cab"])
    scaling, _ = TextScaling.fit(texts, options)
    kept = [name for name in scaling.attributes if random.random() < 0.2]
    trimmed = TextScaling.from_dict(scaling.keeping(kept).to_dict())
    wanted = scaling.apply(texts + unseen).context.subcontext(attributes=kept)
    assert trimmed.apply(texts + unseen).context == wanted
    needed = {re.split("[=>≤]", name)[0] for name in kept}
    assert set(trimmed.terms) == needed | {scaling.terms[k] for k in scaling.common}


def test_a_scaling_of_version_1_spells_as_it_did():
    terms = [",", "cлово", "govern", "işık", "明 月"]
    cuts = {"columns": [0, 1, 2, 3, 4, 2], "values": [0] * 6, "above": [True] * 5 + [False]}
    old = TextScaling.from_dict({"options": {"ngrams": 2}, "terms": terms, "cuts": cuts})
    context = old.apply(["Cлово govern-\nment, Işık 明月", "unheard, words"]).context
    assert (context.intent("0"), context.intent("1")) == (tuple(terms), ())


@pytest.mark.parametrize(
    "damage",
    [
        {"terms": "ab"},
        {"terms": ["", "b"]},
        {"common": [2]},
        {"cuts": {"columns": [0.5], "values": [0], "above": [True]}},
        {"cuts": {"columns": [2], "values": [0], "above": [True]}},
        {"cuts": {"columns": [0], "values": [None], "above": [True]}},
        {"cuts": {"columns": [0], "values": [], "above": [True]}},
    ],
)
def test_a_damaged_scaler_is_refused(damage):
    with pytest.raises(InputError):
        TextScaler.from_dict(TextScaler().fit(["a b"]).to_dict() | damage)
