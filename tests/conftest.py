import os

# The servers that tests start inherit this, and so leave the real library alone.
os.environ["BELLMAZE_LIBRARY"] = "off"
# Chromium's second name for loopback, in the browser tests.
os.environ["BELLMAZE_HOSTS"] = "classroom.test"
