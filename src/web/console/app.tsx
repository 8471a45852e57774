import { useErrorBoundary, useLayoutEffect } from 'preact/hooks';
import { forgetKey, hasScope, user } from './access';
import { lastResult } from './action';
import { humanize } from './format';
import { Languages } from './languages/languages-page';
import { OperatorSwitch } from './operator-switch';
import { Changes } from './pages/changes';
import { Evidence } from './pages/evidence';
import { Keys } from './pages/keys';
import { Now } from './pages/now';
import { PartnerReport } from './pages/partner-report';
import { Players } from './pages/players';
import { PolicyPage } from './pages/policy';
import { Promotions } from './pages/promotions';
import { ProtectionReport } from './pages/protection-report';
import { Reports } from './pages/reports';
import { Returns } from './pages/returns';
import { Rounds } from './pages/rounds';
import { Tables } from './pages/tables';
import { Transactions } from './pages/transactions';
import { Banner } from './parts';
import { clearAddress, linkTo, reload, route, visits } from './route';
import { SignIn } from './sign-in';
import { Themes } from './themes/themes-page';
import { chooseZone, ownZone, zone, zones } from './zone';
import { ZoneNotice } from './zone-notice';

const PAGES = Object.entries({
  now: Now,
  rounds: Rounds,
  players: Players,
  transactions: Transactions,
  protection: ProtectionReport,
  promotions: Promotions,
  tables: Tables,
  policy: PolicyPage,
  themes: Themes,
  languages: Languages,
  returns: Returns,
  reports: Reports,
  evidence: Evidence,
  changes: Changes,
  keys: Keys,
});

function signOut(): void {
  clearAddress();
  forgetKey();
}

function Page() {
  // Data that was tampered with can have any shape, and must not cause a blank page.
  const [fault] = useErrorBoundary() as [unknown, unknown];
  useLayoutEffect(() => {
    scrollTo(0, route.value.memory.scrollY);
    if (document.activeElement === document.body)
      document.querySelector('main')?.focus({ preventScroll: true });
  }, []);
  if (fault)
    return (
      <Banner tone="failed" title="This data cannot be shown">
        It does not have the shape that the API describes.
      </Banner>
    );
  if (!user.value?.operatorId) return <PartnerReport />;
  const Content = PAGES.find(([name]) => name === route.value.page)?.[1] ?? Now;
  return <Content />;
}

export function App() {
  if (!user.value) return <SignIn />;
  const { name: keyName, operatorId, partner } = user.value;
  return (
    <>
      <header>
        <span class="brand">Ventuno</span>
        <nav>
          {operatorId &&
            PAGES.filter(([name]) => name !== 'keys' || hasScope('keys')).map(([name]) => (
              <a
                key={name}
                href={linkTo(name, {}, ownZone.value)}
                aria-current={name === route.value.page && 'page'}
              >
                {humanize(name)}
              </a>
            ))}
        </nav>
        <span class="operator muted">
          {[keyName, partner?.id ?? operatorId].filter(Boolean).join(' · ')}
        </span>
        <select
          aria-label="Time zone"
          value={zone.value}
          onChange={({ currentTarget }) => {
            chooseZone(currentTarget.value);
            // Submit the filters, or redrawing the page would lose what was typed.
            const form = document.querySelector<HTMLFormElement>('form.filters');
            if (form?.checkValidity()) form.requestSubmit();
            else reload();
          }}
        >
          {zones.value.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button type="button" class="button" onClick={signOut}>
          Sign out
        </button>
      </header>
      <OperatorSwitch />
      <main class="stack" tabIndex={-1}>
        {lastResult.value?.visit === visits.value && (
          <Banner tone={lastResult.value.tone ?? 'neutral'} title={lastResult.value.sentence} />
        )}
        <ZoneNotice />
        <Page key={visits.value} />
      </main>
    </>
  );
}
