"""Made-up Latin words, and their ink in many fonts."""

import re
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import evalkit

from .systems import Array

FONT_SIZE = 32
MAX_LETTERS = 22
SYSTEM_FONTS = Path("/usr/share/fonts")
SYSTEM_WORDS = Path("/usr/share/dict/words")
_PLAIN_WORD = re.compile(rf"[!-~]{{1,{MAX_LETTERS}}}")
_NUMBER_FORMS = (
    *("#", "##", "##", "###", "###", "####", "####", "#####", "19##", "20##", "##%", "#0%", "$#", "$##"),
    *("$#.##", "$##.#0", "#.##", "#,###", "##:##", "###-####", "(###)", "##/##", "##th", "#pm", "No.##"),
)


@dataclass(frozen=True)
class _Glyph:
    ink: Array
    left: int
    top: int
    advance: float


class _Face:
    """A font that draws each character once: pasting its glyphs is far quicker than typesetting."""

    def __init__(self, path: Path | None) -> None:
        self.font = (
            ImageFont.truetype(path, FONT_SIZE, layout_engine=ImageFont.Layout.BASIC)
            if path
            else ImageFont.load_default(FONT_SIZE)
        )
        self.glyphs: dict[str, _Glyph | None] = {}
        self.missing = self._draw("\uffff").ink
        small, capital = self.glyph("e"), self.glyph("E")
        self.only_capitals = bool(small and capital and len(small.ink) >= 0.95 * len(capital.ink))

    def glyph(self, character: str) -> _Glyph | None:
        if character not in self.glyphs:
            glyph = self._draw(character)
            is_absent = not glyph.ink.any() or np.array_equal(glyph.ink, self.missing)
            self.glyphs[character] = None if is_absent and character != " " else glyph
        return self.glyphs[character]

    def _draw(self, character: str) -> _Glyph:
        left, top, right, bottom = map(int, self.font.getbbox(character))
        picture = Image.new("L", (max(1, right - left), max(1, bottom - top)))
        ImageDraw.Draw(picture).text((-left, -top), character, 255, self.font)
        x, y, *_ = inked = picture.getbbox() or (0, 0, 1, 1)
        return _Glyph(np.array(picture.crop(inked)), left + x, top + y, self.font.getlength(character))


@dataclass(frozen=True)
class Word:
    """`ink` is a mask of bytes, cut tight; `top` is its distance below the top of the line."""

    text: str
    ink: Array
    top: int


class Typesetter:
    """Draws words from `word_files` and `seen`, and numbers and codes, in the fonts under `fonts`.

    With no fonts or files given it takes the system's, and Pillow's own font is always among them.
    """

    def __init__(
        self, fonts: Sequence[Path] = (), word_files: Sequence[Path] = (), seen: Iterable[str] = ()
    ) -> None:
        self.faces = [_Face(None), *_faces(fonts)]
        self.word_lists = [_words(path) for path in word_files or filter(Path.exists, [SYSTEM_WORDS])]
        self.seen = sorted(set(filter(_PLAIN_WORD.fullmatch, seen))) or ["text"]

    def face(self, random: Random) -> _Face:
        return random.choice(self.faces)

    def spacing(self, random: Random) -> float:
        """Pixels to add between letters. Signs sometimes set them far apart."""
        return random.uniform(0, 1) ** 2 * 22 if random.random() < 0.12 else random.uniform(-1.3, 2)

    def word(self, random: Random, face: _Face, spacing: float, phrases: float = 0.0) -> Word:
        """A random word, or two with the chance `phrases`."""
        while True:
            text = self._text(random)
            if random.random() < phrases:
                text = f"{text} {self._text(random)}"[:MAX_LETTERS].strip()
            glyphs = [glyph for glyph in map(face.glyph, text) if glyph]
            if len(glyphs) == len(text):
                return Word(text.upper() if face.only_capitals else text, *_join(glyphs, spacing))

    def _text(self, random: Random) -> str:
        kind = random.random()
        if kind < 0.09:
            return re.sub("#", lambda _: random.choice(string.digits), random.choice(_NUMBER_FORMS))
        if kind < 0.19:
            letters = string.ascii_lowercase + (string.digits + "&-./'@#+" if kind < 0.12 else "")
            text = "".join(random.choices(letters, k=random.choice((1, 2, 2, 3, 3, 4, 5, 6, 8))))
        elif kind < 0.33 or not self.word_lists:
            text = random.choice(self.seen).lower()
        else:
            # Words on signs are shorter than a dictionary's.
            text = min(random.choices(random.choice(self.word_lists), k=random.randint(1, 4)), key=len)
        if kind > 0.98:
            ending = random.choice((".com", ".com", ".org", ".net", ".co.uk"))
            text = random.choice(("www.", "")) + text + ending
        text = random.choices((text.upper(), text.capitalize(), text.lower()), (45, 27, 28))[0]
        if random.random() < 0.08:
            forms = ("{}.", "{},", "{}!", "{}:", "{}?", "{}'s", "{}-", "({})", '"{}', '{}"', "{}.", "{},")
            text = random.choice(forms).format(text)
        return text[:MAX_LETTERS]


def _join(glyphs: list[_Glyph], spacing: float) -> tuple[Array, int]:
    lefts, pen = [], 0.0
    for glyph in glyphs:
        lefts.append(round(pen) + glyph.left)
        pen += glyph.advance + spacing
    start, top = min(lefts), min(glyph.top for glyph in glyphs)
    width = max(left + glyph.ink.shape[1] for left, glyph in zip(lefts, glyphs, strict=True)) - start
    ink = np.zeros((max(glyph.top + len(glyph.ink) for glyph in glyphs) - top, width), np.uint8)
    for left, glyph in zip(lefts, glyphs, strict=True):
        y, x = glyph.top - top, left - start
        spot = ink[y : y + glyph.ink.shape[0], x : x + glyph.ink.shape[1]]
        np.maximum(spot, glyph.ink, out=spot)
    return ink, top


def _faces(given: Sequence[Path]) -> list[_Face]:
    faces = []
    for root in given or [SYSTEM_FONTS]:
        files = sorted(root.rglob("*.[oOtT][tT][fF]")) if root.is_dir() else [root]
        usable = list(filter(None, map(_latin_face, files)))
        if given and not usable:
            raise evalkit.InputError.of("bad-option", "holds no font with Latin letters", file=str(root))
        faces += usable
    return faces


def _latin_face(path: Path) -> _Face | None:
    try:
        face = _Face(path)
        return face if all(map(face.glyph, "Aaz")) else None
    except OSError:
        return None


def _words(path: Path) -> list[str]:
    try:
        lines = path.read_text("utf-8-sig").split()
    except (OSError, UnicodeError) as error:
        raise evalkit.InputError.of("unreadable-file", str(error), file=str(path)) from None
    words = [word for word in lines if _PLAIN_WORD.fullmatch(word) and not word.endswith("'s")]
    if not words:
        raise evalkit.InputError.of("no-samples", "holds no words in ASCII", file=str(path))
    return words
