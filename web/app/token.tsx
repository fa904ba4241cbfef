// Asks for the server's token whenever a request needs it. The page, and all in it, stays.
import { useLayoutEffect, useState } from "preact/hooks";
import { askForTokenWith } from "./client.ts";

export function TokenForm() {
  const [asked, setAsked] = useState<{ wasWrong: boolean; answer: (token: string) => void }>();
  useLayoutEffect(
    () => askForTokenWith((wasWrong) => new Promise((answer) => setAsked({ wasWrong, answer }))),
    [],
  );
  if (!asked) return null;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    asked.answer(`${new FormData(event.target as HTMLFormElement).get("token")}`);
    setAsked(undefined);
  };
  return (
    <form class="controls notices asking" onSubmit={submit}>
      <label class="field">
        <span>This server’s token</span>
        <input ref={focus} type="password" name="token" pattern="[!-~]+" required />
      </label>
      <button type="submit">Enter</button>
      {asked.wasWrong && (
        <span class="error" role="alert">
          That is not its token.
        </span>
      )}
    </form>
  );
}

const focus = (input: HTMLInputElement | null) => input?.focus();
