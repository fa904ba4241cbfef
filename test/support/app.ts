// The web app as a user handles it.
import { join } from "node:path";

export const slot = (page, name) => page.getByRole("region", { name });
export const desk = (page) => page.locator(".desk:visible");
export const finding = (page) => desk(page).locator('[aria-busy="false"] .finding');
export const status = (page) => desk(page).locator(".outcome [role=status]");

/** Ways to hand the page files and folders that lie in `cwd`, as from a file manager. */
export function filesIn(cwd) {
  async function dropAt(page, at, names) {
    const session = await page.context().newCDPSession(page);
    const data = { items: [], files: names.map((name) => join(cwd, name)), dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, ...at, data });
  }
  return {
    async drop(page, target, ...names) {
      const { x, y } = await target.boundingBox();
      await dropAt(page, { x: x + 9, y: y + 9 }, names);
    },
    /** In the window's margin. */
    async dropOnPage(page, ...names) {
      await desk(page).waitFor();
      await dropAt(page, { x: 3, y: 300 }, names);
    },
    async choose(page, control, name) {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), control.click()]);
      await chooser.setFiles(join(cwd, name));
    },
  };
}

/** Drags over a song's strip, between two shares of its width. */
export async function dragOver(page, box, from, to) {
  const { x, y, width } = await box.locator(".picker").boundingBox();
  await page.mouse.move(x + width * from, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + 10, { steps: 3 });
  await page.mouse.up();
}
