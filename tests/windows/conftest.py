import sys

collect_ignore = [] if sys.platform == "win32" else ["native"]  # test_under_wine.py runs them
