import { DefaultPayloadConverter } from '@temporalio/common';

/** Anyone can send a signal whose payload cannot be decoded. The default converter would throw, and the workflow would be stuck. */
class ForgivingConverter extends DefaultPayloadConverter {
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- Temporal's interface has this shape.
  override fromPayload<Value>(...args: Parameters<DefaultPayloadConverter['fromPayload']>): Value {
    try {
      return super.fromPayload(...args) as Value;
    } catch {
      return undefined as Value;
    }
  }
}

export const payloadConverter = new ForgivingConverter();
