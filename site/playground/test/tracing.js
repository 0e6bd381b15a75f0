/** The tasks of the page's main thread during some work. */
export async function mainThreadTasks(browser, page, work) {
  await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await page.evaluate(() => performance.mark("main thread"));
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ name }) => name === "main thread");
  return traceEvents
    .filter((event) => event.pid === pid && event.tid === tid && event.name.endsWith("RunTask") && event.dur)
    .map(({ dur, tdur = 0 }) => ({ wallMs: dur / 1000, cpuMs: tdur / 1000 }));
}
