import { useErrorBoundary } from 'preact/hooks';
import { operator, signOut } from './access';
import { Changes } from './pages/changes';
import { Evidence } from './pages/evidence';
import { Reports } from './pages/reports';
import { Returns } from './pages/returns';
import { Rounds } from './pages/rounds';
import { Banner } from './parts';
import { titled } from './format';
import { linkTo, route, searches } from './route';
import { SignIn } from './sign-in';

const PAGES = Object.entries({
  rounds: Rounds,
  returns: Returns,
  reports: Reports,
  evidence: Evidence,
  changes: Changes,
});

function Page() {
  // Altered data may have any shape, and must never leave a blank page.
  const [fault] = useErrorBoundary() as [unknown, unknown];
  if (fault)
    return (
      <Banner tone="failed" title="This data cannot be shown">
        It does not have the shape that the API describes.
      </Banner>
    );
  const Content = PAGES.find(([name]) => name === route.value.page)?.[1] ?? Rounds;
  return <Content />;
}

export function App() {
  if (!operator.value) return <SignIn />;
  return (
    <>
      <header>
        <span class="brand">Ventuno</span>
        <nav>
          {PAGES.map(([name]) => (
            <a key={name} href={linkTo(name)} aria-current={name === route.value.page && 'page'}>
              {titled(name)}
            </a>
          ))}
        </nav>
        <span class="operator muted">{operator.value.id}</span>
        <button type="button" class="button" onClick={signOut}>
          Sign out
        </button>
      </header>
      <main class="stack">
        <Page key={JSON.stringify([route.value, searches.value])} />
      </main>
    </>
  );
}
