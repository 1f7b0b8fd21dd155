import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A loopback relay to a host, which fails as Wi-Fi does. */
export async function startRelay(t, host) {
	const pairs = [];
	let isRefusing = false;
	const server = createServer((near) => {
		if (isRefusing) return near.destroy();
		const far = connect(host.url.port, "127.0.0.1");
		for (const socket of [near, far]) socket.on("error", () => socket.destroy());
		near.pipe(far).pipe(near);
		pairs.push([near, far]);
	}).listen(0, "127.0.0.1");
	await once(server, "listening");
	const cut = () => {
		isRefusing = true;
		for (const socket of pairs.splice(0).flat()) socket.destroy();
	};
	t.after(() => {
		cut();
		server.close();
	});
	return {
		url: `http://127.0.0.1:${server.address().port}/`,
		cut,
		mend: () => (isRefusing = false),

		/** Requests still reach the host, but its answers are lost. */
		loseAnswers: () => pairs.forEach(([, far]) => far.unpipe()),
	};
}
