import { ChainsPage } from "./chains/ChainsPage.jsx";
import { FogPage } from "./fog/FogPage.jsx";
import { StudyPage } from "./study/StudyPage.jsx";

/** The header's pages beside the playground. @type {Record<string, {title: string, Page: import("preact").FunctionComponent}>} */
export const PAGES = {
  study: { title: "Study", Page: StudyPage },
  chains: { title: "Foundations", Page: ChainsPage },
  fog: { title: "Fog", Page: FogPage },
};
