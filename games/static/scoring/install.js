// Installs the service worker, which keeps the scorer for opening with no signal. Browsers allow it only over https.
navigator.serviceWorker?.register(storage.isPublished ? "worker.js" : "/worker.js").catch(() => {});
