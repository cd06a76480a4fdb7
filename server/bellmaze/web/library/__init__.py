"""A copy of the page's library, in a folder of this computer's user.

Browser storage belongs to an origin, so each host name and port has its own. All of them share the folder.
"""

from bellmaze.web.library.folder import Folder
from bellmaze.web.library.routes import router

__all__ = ["Folder", "router"]
