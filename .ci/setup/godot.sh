from_debian godot3 godot3 libgl1-mesa-dri libglx-mesa0
from_debian Xvfb xvfb xauth
from_debian godot3-server godot3-server
