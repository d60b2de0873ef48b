"""The scene, for the player. It is drawn by the scripts in `../js`."""

from replhalf_core.features.walkthrough.pictures.scene import scene_deck, scene_stages

__all__ = ["scene_deck", "scene_stages"]
