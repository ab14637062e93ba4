import { keepInLink, link } from './link.ts';
import { Playback } from './playback.ts';
import { Screen } from './screen.ts';
import { unpack, watch } from './sources.ts';
import { language, say } from './words.ts';

language.isChinese = (link.get('lang') ?? navigator.language).startsWith('zh');

const screen = new Screen(document.querySelector('#app')!);
const packed = document.querySelector<HTMLTemplateElement>('#reel')!.content.textContent;

(packed ? showReplay(packed) : showLive()).catch((error) => screen.tell(say('damaged', String(error))));

async function showReplay(base64: string): Promise<void> {
  const playback = new Playback(await unpack(base64), false);
  keepInLink(playback, () => screen.mount(playback));
  screen.mount(playback);
}

function showLive(): Promise<void> {
  let game: string | undefined;
  // A new link to the same arena differs only in its fragment, which loads nothing by itself.
  addEventListener('hashchange', () => location.reload());
  return watch(link.get('token') ?? '', (report) => {
    // An embedded arena stops after its match, and by then the page has all of it.
    const isWhole = screen.playback?.isLive === false;
    screen.tell('reel' in report || isWhole ? '' : say(report.status));
    if (!('reel' in report)) return;
    const [earlier, isLive] = [screen.playback, report.status === 'playing'];
    const playback = earlier?.reel === report.reel ? earlier : new Playback(report.reel, isLive);
    if (playback !== earlier) {
      // The game has ended, and its reel now has everything.
      if (earlier && report.game === game) {
        const { tick, isPlaying, isFollowing, speed, tab } = earlier;
        Object.assign(playback, { tick, isPlaying, isFollowing, speed, tab });
      }
      screen.mount(playback);
    }
    if (isLive || playback.isLive) screen.refresh();
    [game, playback.isLive] = [report.game, isLive];
  });
}
