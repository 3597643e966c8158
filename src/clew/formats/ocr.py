"""The words in a picture, by the models that come with the extra `ocr`."""

import os
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from clew.arrays import Array, np

if TYPE_CHECKING:
    from clew.formats.pdf.words import Word

IMAGES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp")
LONGEST_SIDE = 2000  # pixels

_SHORTEST_SIDE = 16
_SURE = 0.8
# A line's height varies with its letters, so only a far taller one is taken for a heading.
_HEADING = 1.4
_TYPE_SIZE = 0.75  # of the height of a line's box
_PADDING = 0.3  # ems between a box and its letters, which would hide the gap between columns


def is_available() -> bool:
    """Tell whether the extra is installed, and not switched off."""
    return not _is_off() and _is_installed()


def remedy() -> str:
    """Say how to get OCR."""
    if _is_off() and _is_installed():
        return "to read it by OCR, unset CLEW_OCR"
    return "to read it by OCR, `pip install 'clew-search[ocr]'`"


def recognise(image: Any) -> "list[Word]":
    """Return each run of text in an RGB Pillow image as one word, in pixels."""
    from clew.formats.isolation import restart_clock
    from clew.formats.pdf.words import Word

    restart_clock()
    if min(image.size) < _SHORTEST_SIDE:
        return []
    runs, is_doubtful = _runs(image)
    if is_doubtful:  # it may lie on its side, or on its head
        turned = (_runs(image.rotate(angle, expand=True))[0] for angle in (90, 180, 270))
        runs = max(runs, *turned, key=lambda each: sum(len(text) for text, _ in each))
    if not runs:
        return []
    boxes = _level(np.array([box for _, box in runs], float))
    heights = (boxes[:, 2:, 1].sum(axis=1) - boxes[:, :2, 1].sum(axis=1)) / 2
    usual = float(np.median(heights))
    words = []
    for (text, _), box, height in zip(runs, boxes, heights.tolist(), strict=True):
        size = _TYPE_SIZE * (height if height > _HEADING * usual else usual)
        left, right = float(box[:, 0].min()), float(box[:, 0].max())
        padding = min(_PADDING * size, (right - left) / 4)
        base = float(box[:, 1].mean()) + size / 2
        words.append(Word(text, left + padding, right - padding, base, size, False, True))
    return _in_order(words, usual / 2)


def _runs(image: Any) -> tuple[list[tuple[str, Any]], bool]:
    """Return the texts that were surely read, with their corners, and whether few were."""
    found = _engine()(image)
    if not getattr(found, "txts", None):
        return [], False
    every = zip(found.txts, found.boxes, found.scores, strict=True)
    sure = [(text.strip(), box) for text, box, score in every if score >= _SURE and text.strip()]
    return sure, len(found.txts) > 2 and len(sure) < 0.7 * len(found.txts)


def _level(boxes: Array) -> Array:
    """Turn the corners of boxes so that lines run to the right, and undo a scan's tilt."""
    extents = np.ptp(boxes, axis=1).sum(axis=0)
    if extents[1] > extents[0]:  # lines run down, and follow from right to left
        boxes = boxes[:, [1, 2, 3, 0], ::-1] * (1, -1)
    across, down = (boxes[:, 1] - boxes[:, 0]).sum(axis=0)
    tilt = np.arctan2(down, across)
    level: Array = boxes @ [
        [np.cos(tilt), -np.sin(tilt)],
        [np.sin(tilt), np.cos(tilt)],
    ]
    return level


def _in_order(words: "list[Word]", tolerance: float) -> "list[Word]":
    """Sort words by line, then from the left. On a scan no two have quite the same baseline."""
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.base):
        if not lines or word.base - lines[-1][0].base > tolerance:
            lines.append([])
        lines[-1].append(word)
    return [word for line in lines for word in sorted(line, key=lambda word: word.left)]


def _is_off() -> bool:
    return os.environ.get("CLEW_OCR", "").lower() in ("off", "0", "no", "false")


@cache
def _is_installed() -> bool:
    return find_spec("rapidocr") is not None


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    settings = {
        "log_level": "critical",
        "text_score": 0,
        "use_cls": False,
        "max_side_len": LONGEST_SIDE,
    }
    return RapidOCR(params={f"Global.{name}": value for name, value in settings.items()})
