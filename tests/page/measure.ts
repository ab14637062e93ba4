// What a replay page takes to open and to scrub: npx tsx tests/page/measure.ts PAGE

import { loadavg } from 'node:os';
import { pathToFileURL } from 'node:url';
import { launch } from './browser.ts';

const JUMPS = 100;

const browser = await launch();
for (const tab of ['story', 'modules']) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const threadMs = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'ThreadTime')!.value * 1000;
  };
  await page.goto(`${pathToFileURL(process.argv[2]!)}#tick=0&tab=${tab}`);
  await page.waitForFunction(() => document.querySelector('.clock b'));
  const [openMs, openedAt] = [await threadMs(), await page.evaluate(() => performance.now())];
  const scrubMs = await page.evaluate(async (jumps) => {
    const began = performance.now();
    const slider = document.querySelector('input')!;
    for (let jump = 1; jump <= jumps; jump++) {
      slider.value = String((Number(slider.max) * jump) / jumps);
      slider.dispatchEvent(new Event('input', { bubbles: true }));
      await new Promise(requestAnimationFrame);
    }
    return performance.now() - began;
  }, JUMPS);
  const jumpMs = ((await threadMs()) - openMs) / JUMPS;
  console.log(`${tab}: opens in ${openedAt.toFixed(0)} ms, with ${openMs.toFixed(0)} ms on the page's thread`);
  console.log(`${tab}: a jump takes ${(scrubMs / JUMPS).toFixed(1)} ms, with ${jumpMs.toFixed(1)} ms on the page's thread`);
  await page.close();
}
console.log(`load average: ${loadavg()[0]!.toFixed(1)}`);
await browser.close();
