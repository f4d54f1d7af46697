// Prints the totals of a jest JSON report. A suite that cannot load, or a missing report, counts as a failure.
import { existsSync, readFileSync } from 'node:fs';

const [path] = process.argv.slice(2);
const report = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : null;
const failed = report ? report.numFailedTests + report.numRuntimeErrorTestSuites : 1;
console.log(`${report?.numPassedTests ?? 0} passed, ${failed} failed`);
