"""Pictures and explorers, for any subject. Python draws and computes; one small player moves them.

live.py       controls, and values that follow them
panel.py      one SVG drawing. chart.py gives it axes, and palette.py has its colours
picture.py    panels under a title
frames.py     what a picture shows at every stop of its controls
explorer.py   a picture with controls. widget.py puts it in a notebook, and page.py in a web page
player.js     copies a frame into the page. It holds no formula

A lesson imports these from `course_lib.views`, beside the panels that are about classification.
"""
