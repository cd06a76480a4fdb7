import { ChainsPage } from "../features/chains/index.js";
import { FogPage } from "../features/fog/index.js";
import { StudyPage } from "../features/study/index.js";

/** The header's pages beside the playground. @type {Record<string, {title: string, Page: import("preact").FunctionComponent}>} */
export const PAGES = {
  study: { title: "Study", Page: StudyPage },
  chains: { title: "Foundations", Page: ChainsPage },
  fog: { title: "Fog", Page: FogPage },
};
