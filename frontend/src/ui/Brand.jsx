import { Moon, Sun } from "lucide-preact";
import { dark, toggleTheme } from "../lib/theme.js";
import { IconButton } from "./controls.jsx";

export function Brand() {
  return (
    <h1>
      <img src="icon.svg" alt="" width="22" height="22" />
      <span>bellmaze</span>
    </h1>
  );
}

export function ThemeButton() {
  return (
    <IconButton
      icon={dark.value ? Sun : Moon}
      label={dark.value ? "Light theme" : "Dark theme"}
      onClick={toggleTheme}
    />
  );
}
