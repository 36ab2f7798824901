// Sends the password without leaving the page, so that Back never leads to a form's resubmission.

const form = document.querySelector("form");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const field = form.querySelector("input");
  const complaint = form.querySelector(".error");
  const body = new URLSearchParams({ password: field.value });
  try {
    const response = await fetch(location.href, { method: "POST", body });
    if (response.ok) return location.reload();
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    complaint.textContent = page.querySelector(".error")?.textContent ?? "Try again in a moment.";
  } catch {
    complaint.textContent = "The server cannot be reached. Try again in a moment.";
  }
  field.select();
});
