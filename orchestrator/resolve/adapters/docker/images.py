"""Lists the sandbox images, and makes sure that the engine has the one that a run needs."""

import asyncio
import fcntl
import os
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import docker

from resolve.adapters.docker.builder import ImageBuilder, image_size, require_reference
from resolve.adapters.docker.dockerfile import Recipe
from resolve.core.errors import SandboxError, UsageError

# Not under TMPDIR or a home, because all users of one engine must lock the same file.
_BUILD_LOCK_PATH = "/tmp/resolve-image-build.lock"
_TOOLCHAIN_LOCK_PATH = "/tmp/resolve-toolchain-install.lock"
_LOCK_POLL_SECONDS = 0.2

DEFAULT_RECIPE = "python"


@dataclass(frozen=True)
class ImageInfo:
    recipe: str
    name: str
    built: bool
    size_bytes: int | None


class Images:
    """The images made from the folders of `recipes`. All calls block.

    Every folder that has a Dockerfile is a recipe.
    """

    def __init__(self, api: docker.APIClient, recipes: Path, may_pull: bool = False) -> None:
        self._api, self._recipes, self._may_pull = api, recipes, may_pull

    def tag(self, recipe: str = DEFAULT_RECIPE) -> str:
        """Returns the name of the recipe's image, which changes with its files. The engine is not asked."""
        return self._recipe(recipe).tag

    def ensure(self, image: str | None, progress: Callable[[str], None]) -> str:
        """Returns the name of an image that is on the engine. If it is already there, this takes one engine call.

        None means the default recipe. A recipe, given by its name or its tag, is built on first use. Any other image is
        never pulled.
        """
        if image is None or self._is_recipe(image):
            return self.build(image or DEFAULT_RECIPE, progress)
        require_reference(image)
        if image_size(self._api, image) is not None:
            return image
        if recipe := self.recipe_of(image):
            return self.build(recipe, progress)
        remedy = f"Run `docker pull {image}`, or leave out --image to use the default."
        raise SandboxError(f"The image {image} is not on the engine", remedy)

    def build(self, recipe: str, progress: Callable[[str], None], base_image: str | None = None) -> str:
        """Builds the recipe and returns its tag. An existing image is built again only if `base_image` is given."""
        source = self._recipe(recipe)
        if base_image is not None:
            require_reference(base_image)

        def needs_build() -> bool:
            return base_image is not None or image_size(self._api, source.tag) is None

        if needs_build():
            with build_lock(progress) as lock:
                # The lock's last holder may have built this very image.
                if needs_build():
                    ImageBuilder(self._api, progress, self._may_pull).build(source, base_image, lock)
                    progress(f"Built {source.tag}")
        return source.tag

    def recipe_of(self, image: str) -> str | None:
        """Returns the recipe whose current tag is `image`, if any."""
        recipe = image.removeprefix("resolve-").partition(":")[0]
        return recipe if self._is_recipe(recipe) and self.tag(recipe) == image else None

    def list(self) -> list[ImageInfo]:
        """Returns one entry for each recipe, in the order of their names."""
        return [self._info(self._recipe(name)) for name in self._recipe_names()]

    def _info(self, recipe: Recipe) -> ImageInfo:
        size = image_size(self._api, recipe.tag)
        return ImageInfo(recipe.name, recipe.tag, built=size is not None, size_bytes=size)

    def _recipe_names(self) -> tuple[str, ...]:
        return tuple(sorted(path.parent.name for path in self._recipes.glob("*/Dockerfile")))

    def _is_recipe(self, name: str) -> bool:
        return name in self._recipe_names()

    def _recipe(self, name: str) -> Recipe:
        if not self._is_recipe(name):
            raise UsageError(
                f"There is no recipe {name!r}", f"The recipes are: {', '.join(self._recipe_names()) or 'none'}."
            )
        return Recipe.read(self._recipes / name)


@contextmanager
def build_lock(progress: Callable[[str], None]) -> Iterator[int]:
    """Lets one process on this machine build at a time, and yields the lock's descriptor.

    The lock is released when every process that holds the descriptor has closed it or died.
    """
    descriptor = _open_lock_file(_BUILD_LOCK_PATH)
    try:
        if not _try_lock(descriptor):
            progress("Waiting for another build to finish")
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)


@asynccontextmanager
async def install_lock(progress: Callable[[str], None]) -> AsyncIterator[None]:
    """Lets one process on this machine install what all homes share, so that nothing is made twice."""
    descriptor = _open_lock_file(_TOOLCHAIN_LOCK_PATH)
    try:
        if not _try_lock(descriptor):
            progress("Waiting for another run to install a toolchain or system packages")
            while not _try_lock(descriptor):
                await asyncio.sleep(_LOCK_POLL_SECONDS)
        yield
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _open_lock_file(path: str) -> int:
    # Reading is enough for flock. Linux refuses O_CREAT on another user's file in /tmp, hence two calls.
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    try:
        with suppress(FileExistsError):
            descriptor = os.open(path, flags | os.O_CREAT | os.O_EXCL, 0o444)
            os.fchmod(descriptor, 0o444)
            return descriptor
        return os.open(path, flags)
    except OSError as error:
        raise SandboxError(f"Cannot open {path}: {error.strerror}", "Remove it, or make /tmp writable.") from error
