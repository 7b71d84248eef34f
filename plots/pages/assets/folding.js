// Opens the folded parts of the report: the one that a link leads into, all on request, and all for printing.

function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const folded = target?.closest("details:not([open])");
  if (!folded) return;
  folded.open = true;
  target.scrollIntoView();
}

addEventListener("hashchange", unfoldTarget);
// Following a link to where the address already points changes no hash.
document.addEventListener("click", event => event.target.closest("a")?.hash === location.hash && unfoldTarget());
unfoldTarget();

document.getElementById("unfold").addEventListener("click", ({target: button}) => {
  const open = button.textContent.startsWith("Open");
  document.querySelectorAll(".experiment").forEach(experiment => experiment.open = open);
  button.textContent = `${open ? "Close" : "Open"} all experiments`;
});

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  folded.forEach(part => part.open = true);
  addEventListener("afterprint", () => folded.forEach(part => part.open = false), {once: true});
});
