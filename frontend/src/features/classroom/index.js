// Rooms: presenting to one, and following one.
export { FollowPage } from "./FollowPage.jsx";
export { roomSource } from "./following.js";
export { resumeRoom } from "./hosting.js";
export { Poll } from "./Poll.jsx";
export { RoomButton } from "./RoomButton.jsx";
export { RoomStrip } from "./RoomStrip.jsx";
export { status } from "./room.js";
