import { keepInLink, link, openLink } from './link.ts';
import { Playback } from './playback.ts';
import { Screen } from './screen.ts';
import { type Report, unpack, watch } from './sources.ts';
import { language, say } from './words.ts';

language.isChinese = (link().get('lang') ?? navigator.language).startsWith('zh');

const screen = new Screen(document.querySelector('#app')!);
const packed = document.querySelector<HTMLTemplateElement>('#reel')!.content.textContent;

keepInLink(screen);
(packed ? showReplay(packed) : showLive()).catch((error) => screen.tell(say('damaged', String(error))));

async function showReplay(base64: string): Promise<void> {
  const playback = new Playback(await unpack(base64), false, null);
  openLink(playback);
  screen.mount(playback);
}

async function showLive(): Promise<void> {
  const token = link().get('token');
  return token ? watch(token, onReport) : screen.tell(say('noLink'));
}

function onReport(report: Report): void {
  const earlier = screen.playback;
  if (!('reel' in report)) {
    // An embedded arena stops after its match, and by then the page has all of it.
    const isWhole = report.status !== 'refused' && earlier?.isLive === false;
    screen.tell(isWhole ? '' : say(report.status));
    if (earlier?.isLive) earlier.interruption = 'offline';
    return screen.refresh();
  }
  screen.tell(report.status === 'left' ? say('hasLeft') : '');
  const isLive = report.status !== 'over';
  const playback = earlier?.reel === report.reel ? earlier : new Playback(report.reel, isLive, report.game);
  if (playback !== earlier) {
    if (!earlier) openLink(playback);
    else playback.tab = earlier.tab;
    // The game has ended, and its reel now has everything.
    if (earlier?.game === report.game) {
      const { tick, isPlaying, isFollowing, speed } = earlier;
      Object.assign(playback, { tick, isPlaying, isFollowing, speed });
    }
    screen.mount(playback);
  }
  if (isLive || playback.isLive || report.hasGrown) screen.refresh();
  [playback.isLive, playback.interruption] = [isLive, report.status === 'left' ? 'left' : undefined];
}
