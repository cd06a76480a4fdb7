import "./liveness.css";

/** Whether what the page shows is still coming in from elsewhere. @param {{live: boolean, children: string}} props */
export function Liveness({ live, children }) {
  return (
    <p class={live ? "liveness live" : "liveness"} role="status">
      {children}
    </p>
  );
}
