"""The sandbox images: which there are, and getting one onto the engine."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import docker

from resolve.adapters.docker.build_lock import build_lock
from resolve.adapters.docker.builder import Builder, image_size, require_reference
from resolve.adapters.docker.recipe import Recipe
from resolve.core.errors import SandboxError, UsageError

DEFAULT_RECIPE = "python"


@dataclass(frozen=True)
class ImageInfo:
    recipe: str
    name: str
    built: bool
    size_bytes: int | None


class Images:
    """Every folder of `recipes` that has a Dockerfile is a recipe, and `node-python` is one built on another.

    All calls block.
    """

    def __init__(self, api: docker.APIClient, recipes: Path, may_pull: bool = False) -> None:
        self._api, self._recipes, self._may_pull = api, recipes, may_pull

    def tag(self, recipe: str = DEFAULT_RECIPE) -> str:
        """The name of the recipe's image, which changes with its files. Asks the engine nothing."""
        return self._recipe(recipe).tag

    def ensure(self, image: str | None, progress: Callable[[str], None]) -> str:
        """The name of an image that is on the engine; one engine call if it is there already.

        None means the default recipe. A recipe, given by its name or its tag, is built on first use.
        Any other image is never pulled.
        """
        if image is None or self._is_recipe(image):
            return self.build(image or DEFAULT_RECIPE, progress)
        require_reference(image)
        if image_size(self._api, image) is not None:
            return image
        if recipe := self.recipe_of(image):
            return self.build(recipe, progress)
        remedy = f"Run `docker pull {image}`, or name a recipe: {', '.join(self._names())}."
        raise SandboxError(f"The image {image} is not on the engine", remedy)

    def build(self, recipe: str, progress: Callable[[str], None], base_image: str | None = None) -> str:
        """Build the recipe and return its tag. An image that exists is built anew only for a `base_image`."""
        source = self._recipe(recipe)
        if base_image is not None:
            require_reference(base_image)

        def wanted() -> bool:
            return base_image is not None or image_size(self._api, source.tag) is None

        if wanted():
            beneath = recipe.rpartition("-")[0]
            start = self.build(beneath, progress, base_image) if beneath else base_image
            with build_lock(progress) as lock:
                # The lock's last holder may have built this very image.
                if wanted():
                    Builder(self._api, progress, self._may_pull).build(source, start, lock)
                    progress(f"Built {source.tag}")
        return source.tag

    def recipe_of(self, image: str) -> str | None:
        """The recipe whose present tag that is."""
        recipe = image.removeprefix("resolve-").partition(":")[0]
        return recipe if self._is_recipe(recipe) and self.tag(recipe) == image else None

    def list(self) -> list[ImageInfo]:
        """One entry for each recipe, in the order of their names."""
        return [self._info(self._recipe(name)) for name in self._names()]

    def _info(self, recipe: Recipe) -> ImageInfo:
        size = image_size(self._api, recipe.tag)
        return ImageInfo(recipe.name, recipe.tag, built=size is not None, size_bytes=size)

    def _names(self) -> tuple[str, ...]:
        return tuple(sorted(path.parent.name for path in self._recipes.glob("*/Dockerfile")))

    def _is_recipe(self, name: str) -> bool:
        return set(name.split("-")) <= set(self._names())

    def _recipe(self, name: str) -> Recipe:
        if not self._is_recipe(name):
            raise UsageError(f"There is no recipe {name!r}", f"The recipes are: {', '.join(self._names()) or 'none'}.")
        beneath, _, top = name.rpartition("-")
        recipe = Recipe.read(self._recipes / top)
        return Recipe(name, {**recipe.files, ".beneath": self.tag(beneath).encode()}) if beneath else recipe
