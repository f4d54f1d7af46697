// A worker whose two task queues can be given up one at a time, so that a test chooses which worker takes a step.
import { NativeConnection, Worker } from '@temporalio/worker';
import { createActivities } from '../../dist/activities/index.js';
import { builtFile } from '../../dist/config/build.js';
import { endpointOf } from '../../dist/config/github.js';
import { agentQueueOf, taskQueueOf } from '../../dist/core/pull-ref.js';

const { host } = endpointOf(process.env);
const shared = {
  connection: await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS }),
  activities: await createActivities(process.env),
  stickyQueueScheduleToStartTimeout: '2s',
};
const workflowBundle = { codePath: builtFile('workflow-bundle.js') };
const workers = {
  main: await Worker.create({ ...shared, taskQueue: taskQueueOf(host), workflowBundle }),
  agents: await Worker.create({ ...shared, taskQueue: agentQueueOf(host) }),
};
for (const [name, worker] of Object.entries(workers)) void worker.run().then(() => process.send(name));
process.on('message', (name) => workers[name].shutdown());
process.send('ready');
