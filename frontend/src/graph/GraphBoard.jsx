import { Thumbnail } from "../board/Thumbnail.jsx";

/** @param {{picture: import("../board/picture.js").Picture, index: number, label: string}} props */
export function GraphBoard({ picture }) {
  return <Thumbnail picture={picture} />;
}
