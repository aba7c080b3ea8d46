"""`start`, `doctor`, `progress` and `report`: the commands for someone who studies."""
