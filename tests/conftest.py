import os

# The servers that tests start inherit this, and so leave the real library alone.
os.environ["BELLMAZE_LIBRARY"] = "off"
