// A server that others can reach asks for its token. The link that it prints carries one.
import { call } from "../lib/api.js";
import { useAction, useRequest } from "../lib/requests.js";
import { html, useLayoutEffect } from "../lib/ui.js";
import { Input } from "../parts/fields.js";
import { Card, Heading } from "../parts/layout.js";
import { Answered, Failure, Loading } from "../parts/states.js";

/** The address's token, which is taken out of it so that no bookmark or history holds it. */
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!location.hash.startsWith("#token=")) return null;
  location.replace("#/");
  return token;
}

const SignIn = ({ action }) => html`
  <div class="narrow stack">
    <${Heading} title="Sign in" about="Open the link that moodline serve printed, or paste its token." />
    <${Card}>
      <form class="row fields" onSubmit=${action.submit}>
        <${Input} label="Token" name="token" type="password" autocomplete="current-password" grow required autofocus />
        <button class="button primary">Sign in</button>
      </form>
      <${Failure} error=${action.error} />
    <//>
  </div>`;

export function SignedIn({ children }) {
  const session = useRequest("/v1/session");
  const signIn = useAction(async ({ token }) => {
    await call("/v1/session", { json: { token: token.trim() } });
    session.reload();
  });
  useLayoutEffect(() => {
    const token = takeToken();
    if (token) signIn.run({ token });
  });
  useLayoutEffect(() => {
    addEventListener("signed-out", session.reload);
    return () => removeEventListener("signed-out", session.reload);
  }, []);
  return html`
    <${Answered} request=${session}>${({ signed_in }) => {
      if (signed_in) return children;
      return signIn.busy || session.loading ? html`<${Loading} />` : html`<${SignIn} action=${signIn} />`;
    }}<//>`;
}
