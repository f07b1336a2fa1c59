// A forum: write a post with a suggested emotion, and read the posts by emotion.
import "/emotion-suggest.js";
import { amend } from "../lib/address.js";
import { call, collectionPath } from "../lib/api.js";
import { recall, remember } from "../lib/remembered.js";
import { useAction } from "../lib/requests.js";
import { useServer } from "../lib/server.js";
import { html } from "../lib/ui.js";
import { Input } from "../parts/fields.js";
import { Card } from "../parts/layout.js";
import { LabelChips } from "../parts/mood.js";
import { Failure } from "../parts/states.js";
import { PostList } from "./posts.js";
import { useLive, useScope } from "./scope.js";
import { NO_FILTERS } from "./where.js";

function Composer() {
  const { info, reread } = useScope();
  const publish = useAction(async ({ text, author }, form) => {
    if (!text.trim()) throw new Error("Write something first.");
    const { chosen } = form.querySelector("emotion-suggest");
    // A suggestion that was merely left alone is the engine's guess, and no use as training data.
    const post = { text, author: author.trim() || undefined, emotion: chosen ?? undefined };
    const { added, message } = await call(`${collectionPath(info.name)}/posts`, { json: { posts: [post] } });
    if (!added) throw new Error(`This was not posted: ${message}`);
    remember("author", author);
    form.reset();
    form.elements.author.value = author;
    amend(NO_FILTERS, { replace: true });
    reread();
  });
  return html`
    <form class="stack" onSubmit=${publish.submit}>
      <textarea id="forum-post" name="text" rows="4" dir="auto" required aria-label="Your post"
        placeholder="What is on your mind?" />
      <emotion-suggest for="forum-post" collection=${info.name} />
      <${Failure} error=${publish.error} />
      <div class="row fields">
        <${Input} label="Your name" name="author" grow placeholder="Optional" defaultValue=${recall("author")} />
        <button class="button primary" disabled=${publish.busy}>Post</button>
      </div>
    </form>`;
}

function Embedding() {
  const { suggest_key } = useServer();
  const snippet = [
    `<script type="module" src="${location.origin}/emotion-suggest.js"></script>`,
    `<textarea id="post" name="text"></textarea>`,
    `<emotion-suggest for="post" name="emotion"${suggest_key ? ` token="${suggest_key}"` : ""}></emotion-suggest>`,
  ];
  return html`
    <details>
      <summary>Add these suggestions to another forum</summary>
      <div class="stack tight">
        <pre>${snippet.join("\n")}</pre>
        <p class="note">
          Put this in its form, and start this server with <code>--allow-origin</code> and that site’s address.
        </p>
      </div>
    </details>`;
}

export default function Forum() {
  const { info, where, field, labels } = useScope();
  useLive();
  const show = (label) => amend({ [field]: label === where[field] ? null : label });
  return html`
    <div class="cards ragged">
      <${Card} span="5" title="Write a post" about="Keep the suggested ${field}, or choose another.">
        <${Composer} /><${Embedding} />
      <//>
      <${Card} span="7" name="Posts">
        ${info.posts > 0 && html`
          <${LabelChips} name="Show only" labels=${labels} chosen=${where[field]} onPick=${show} />`}
        <${PostList}>Write the first post.<//>
      <//>
    </div>`;
}
