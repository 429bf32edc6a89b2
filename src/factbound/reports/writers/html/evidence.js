// Shows a citation's evidence in place. Without scripts, the same links lead to the appendix.
const dialog = document.querySelector("dialog");
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#evidence-"]');
  const evidence = link && document.getElementById(link.hash.slice(1));
  if (evidence) {
    event.preventDefault();
    const copy = evidence.cloneNode(true);
    copy.removeAttribute("id");
    dialog.lastElementChild.replaceChildren(copy);
    dialog.setAttribute("aria-label", copy.firstElementChild.textContent);
    dialog.showModal();
  } else if (event.target === dialog || event.target === dialog.firstElementChild) {
    dialog.close();
  }
});
