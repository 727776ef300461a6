// The protocol allows nothing before `initialize` or after `shutdown`, and the library leaves that rule to the server.
import { type Connection, ErrorCodes, Message, type MessageStrategy, ResponseError } from "vscode-languageserver/node";

/**
 * A request that comes too early or too late is renamed to this, so that the library sends the error as it would any
 * other.
 */
const UNTIMELY = "perch/untimely";

export function createLifecycle(): { messageStrategy: MessageStrategy; listen(connection: Connection): void } {
  let stage: "new" | "serving" | "shut down" = "new";
  return {
    messageStrategy: {
      handleMessage(message, next) {
        if (Message.isNotification(message) && stage !== "serving" && message.method !== "exit") return undefined;
        if (!Message.isRequest(message)) return next(message);
        const { method } = message;
        if (stage !== (method === "initialize" ? "new" : "serving")) {
          const renamed = { ...message, method: UNTIMELY, params: { method } };
          return next(renamed);
        }
        stage = method === "shutdown" ? "shut down" : "serving";
        return next(message);
      },
    },
    listen(connection) {
      connection.onRequest(UNTIMELY, ({ method }: { method: string }) =>
        stage === "new"
          ? new ResponseError(ErrorCodes.ServerNotInitialized, `Cannot answer ${method} before initialize`)
          : new ResponseError(ErrorCodes.InvalidRequest, `Cannot answer ${method}: the server is already ${stage}`),
      );
      connection.listen();
    },
  };
}
