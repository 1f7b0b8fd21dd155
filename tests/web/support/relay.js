import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A loopback relay to a host, which fails as Wi-Fi does. The host sees its connections come `from` that address. */
export async function startRelay(t, host, from = "127.0.0.1") {
	const pairs = [];
	let isRefusing = false;
	const server = createServer((near) => {
		if (isRefusing) return near.destroy();
		const far = connect({ port: host.url.port, host: "127.0.0.1", localAddress: from });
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
		mend(address = from) {
			from = address;
			isRefusing = false;
		},
		/** Gives the relay's address to another host. */
		leadTo(another) {
			host = another;
			cut();
			isRefusing = false;
		},

		/** Requests still reach the host, but its answers are lost. */
		loseAnswers: () => pairs.forEach(([, far]) => far.unpipe()),
		loseRequests: () => pairs.forEach(([near]) => near.unpipe()),
	};
}
