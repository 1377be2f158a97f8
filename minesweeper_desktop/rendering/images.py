"""PNG images and GIFs of the LED panel."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from minesweeper_desktop.rendering.colors import convert_to_srgb
from minesweeper_desktop.rendering.leds import REFERENCE_PANEL, Color, PanelModel

BACKGROUND = (11, 12, 16)
_UNLIT = (21, 22, 28)
_OVERSAMPLING = 4

_GIF_WIDTH = 256
_MIN_GIF_PITCH = 16
# Fewer shades of glow make a smaller file.
_GIF_COLOR_COUNT = 63
# GIF delays are in hundredths of a second, and browsers slow down any under two.
_GIF_STEP_MS = 30
# Pillow keeps every frame in memory, so a longer recording becomes a time-lapse.
_MAX_GIF_FRAMES = 600


@cache
def render_led(led: Color, pitch: int) -> Image.Image:
    """One LED under its diffuser. The glow stays inside the tile, which keeps a GIF small."""
    size = pitch * _OVERSAMPLING

    def create_spot_mask(inset: float, blur: float, strength: float) -> Image.Image:
        mask = Image.new("L", (size, size))
        box = (size * inset, size * inset, size * (1 - inset) - 1, size * (1 - inset) - 1)
        ImageDraw.Draw(mask).rounded_rectangle(box, size * 0.2, round(255 * strength))
        return mask.filter(ImageFilter.GaussianBlur(size * blur))

    color = convert_to_srgb(led)
    power = (max(color) / 255) ** 2
    tile = Image.new("RGB", (size, size), BACKGROUND)
    tile.paste(_UNLIT, mask=create_spot_mask(0.15, 0, 1))
    light = Image.new("RGB", (size, size))
    light.paste(color, mask=create_spot_mask(0.12, 0.075, 0.8 * power))
    light.paste(color, mask=create_spot_mask(0.15, 0, 0.92))
    light.paste("white", mask=create_spot_mask(0.34, 0.09, 0.3 * power))
    return ImageChops.lighter(tile, light).reduce(_OVERSAMPLING)


def render_panel(
    led_bytes: bytes, pitch: int = 24, panel: PanelModel = REFERENCE_PANEL
) -> Image.Image:
    """Render a frame from the data line, with `pitch` pixels for each LED."""
    return _compose_panel(
        panel.decode_leds(led_bytes),
        lambda led: render_led(led, pitch),
        _create_background(panel, pitch),
    )


def write_gif(
    path: Path,
    frames: Sequence[tuple[float, bytes]],
    end_ms: float,
    panel: PanelModel = REFERENCE_PANEL,
) -> None:
    """Loop these frames, each given with its time in milliseconds, until `end_ms`."""
    pitch = max(_GIF_WIDTH // panel.width, _MIN_GIF_PITCH)
    speed = 1
    while len(samples := _sample_frames(frames, end_ms, speed * _GIF_STEP_MS)) > _MAX_GIF_FRAMES:
        speed += 1

    # One palette for all frames lets each store only the pixels that changed.
    leds = sorted({led for _, led_bytes in samples for led in panel.decode_leds(led_bytes)})
    swatches = Image.new("RGB", (pitch, pitch * (len(leds) + 1)), BACKGROUND)
    for index, led in enumerate(leds):
        swatches.paste(render_led(led, pitch), (0, index * pitch))
    swatches = swatches.quantize(_GIF_COLOR_COUNT, Image.Quantize.MAXCOVERAGE)

    def quantize_image(image: Image.Image) -> Image.Image:
        return image.quantize(palette=swatches, dither=Image.Dither.NONE)

    tiles = {led: quantize_image(render_led(led, pitch)) for led in leds}
    blank = quantize_image(_create_background(panel, pitch))
    images = (
        _compose_panel(panel.decode_leds(led_bytes), tiles.__getitem__, blank)
        for _, led_bytes in samples
    )
    starts = [step for step, _ in samples]
    starts.append(max(starts[-1] + 1, int((end_ms - frames[0][0]) / (speed * _GIF_STEP_MS))))
    next(images).save(
        path,
        "GIF",
        save_all=True,
        append_images=images,
        duration=[(stop - start) * _GIF_STEP_MS for start, stop in pairwise(starts)],
        loop=0,
        optimize=True,
        palette=swatches.palette,
    )


def _sample_frames(
    frames: Sequence[tuple[float, bytes]], end_ms: float, step_ms: int
) -> list[tuple[int, bytes]]:
    """Return the last frame in each step of time, where it differs from the one before."""
    latest = {
        int((time_ms - frames[0][0]) / step_ms): led_bytes
        for time_ms, led_bytes in frames
        if time_ms <= end_ms
    }
    return [
        sample for before, sample in pairwise([(0, b""), *latest.items()]) if sample[1] != before[1]
    ]


def _create_background(panel: PanelModel, pitch: int) -> Image.Image:
    size = panel.width * pitch + pitch // 2, panel.height * pitch + pitch // 2
    return Image.new("RGB", size, BACKGROUND)


def _compose_panel(
    leds: list[Color], tile: Callable[[Color], Image.Image], blank: Image.Image
) -> Image.Image:
    panel = blank.copy()
    for pixel, led in enumerate(leds):
        image = tile(led)
        pitch = image.width
        row, col = divmod(pixel, blank.width // pitch)
        panel.paste(image, (col * pitch + pitch // 4, row * pitch + pitch // 4))
    return panel
