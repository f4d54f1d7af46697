// No `verify`, no pause between writes, and an agent that answers at once. Starting the agent's process is included.
import { command, medianOf } from './support/measure.mjs';
import { typos, unreviewedPull } from './support/scenes.mjs';
import { inWorld } from './support/world.mjs';

export default function round() {
  return inWorld({}, async (world) => {
    const value = await medianOf(3, async () => {
      const pull = unreviewedPull(world.createRepo(), typos(10, 2));
      await command(world, 0, 'drive', pull.url);
      const report = pull.comments.find(({ body }) => body.includes('round 1/'));
      return (report.createdAt - pull.reviews[0].submittedAt) / 1000;
    });
    const measure = 'A round of 10 findings in 5 files, from the review to the report';
    return [{ measure, value, unit: 's', target: 5 }];
  });
}
