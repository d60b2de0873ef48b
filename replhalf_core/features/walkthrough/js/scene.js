// The walkthrough's scene.
export {};
