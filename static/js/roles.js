// Keeps each variable under the role that is chosen for it, with its normal state beside it.
for (const chip of document.querySelectorAll(".role-chip")) {
  const [role, normal] = chip.querySelectorAll("select");
  normal.addEventListener("change", () => {
    chip.querySelector("[data-normal]").textContent = normal.selectedOptions[0].text;
  });
  role.addEventListener("change", () => {
    document.querySelector(`[data-role="${role.value}"] .role-list`).append(chip);
    role.focus();
    for (const group of document.querySelectorAll(".roles")) {
      group.querySelector("[data-count]").textContent = group.querySelectorAll(".role-chip").length;
    }
  });
}
