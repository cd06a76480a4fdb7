import os

# The servers that benchmarks start inherit this, and so leave the real library alone.
os.environ["BELLMAZE_LIBRARY"] = "off"
