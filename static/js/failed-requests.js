// When a form sent by htmx fails, its earlier result gives way to an error. Left in place, that
// result would pass for the answer to what is in the form now. A page that polls just asks again.
const isForm = ({ requestConfig }) => requestConfig.verb === "post";

function showFailure(target) {
  target.replaceChildren(document.getElementById("request-failed").content.cloneNode(true));
  target.dispatchEvent(new Event("request-failed"));
}

document.addEventListener("htmx:sendError", ({ detail }) => {
  if (isForm(detail)) showFailure(detail.target);
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!isForm(detail)) return;
  // A lapsed session is redirected to the sign-in page, which must not be swapped in.
  const asked = new URL(detail.pathInfo.requestPath, location.href);
  if (detail.isError || new URL(detail.xhr.responseURL).pathname !== asked.pathname) {
    detail.shouldSwap = false;
    showFailure(detail.target);
  }
});
