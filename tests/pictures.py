"""The manual's pictures. To retake them:

DELPHINET_MANUAL_IMAGES=docs/images pytest tests/test_manual_images.py tests/test_tutorial.py
"""

import io
import os
from pathlib import Path

from PIL import Image

FOLDER = os.environ.get("DELPHINET_MANUAL_IMAGES")


def photograph(page, name):
    """What is on the screen, in 256 colours, which makes the file a third of the size."""
    if FOLDER:
        picture = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
        small = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1)
        small.save(Path(FOLDER, f"{name}.png"), optimize=True)
