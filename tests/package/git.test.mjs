import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertPrintsComments } from "../../scripts/lib/examples.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { App, example } from "./support/app.mjs";

test("the package builds itself when it is installed from a git URL", () => {
  const app = new App();
  // The working tree is committed afresh: it is what is under test, and ccache has its objects.
  const repository = app.path("tensorlane.git");
  const author = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"];
  const git = (...args) => app.run("git", "--git-dir", repository, "--work-tree", root, ...args);
  app.run("git", "init", "--bare", repository);
  git("add", "--all");
  git(...author, "commit", "--no-verify", "--message", "Snapshot");

  app.install(`git+${pathToFileURL(repository)}`);
  assertPrintsComments(example, app.run(process.execPath, "example.js"));
});
