/* Made by bundle.mjs from menu.entry.js. */
/*! idb-keyval 6.3.0

Copyright 2016, Jake Archibald

Licensed under the Apache License, Version 2.0 (the "License");
you may not use this file except in compliance with the License.
You may obtain a copy of the License at

    http://www.apache.org/licenses/LICENSE-2.0

Unless required by applicable law or agreed to in writing, software
distributed under the License is distributed on an "AS IS" BASIS,
WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
See the License for the specific language governing permissions and
limitations under the License.
*/
function l(t,n={},...e){let r=document.createElement(t);for(let[o,a]of Object.entries(n))r.setAttribute(o,String(a));return r.append(...e),r}function m(t,n,e){let r=l("button",{type:"button",...e&&{"aria-label":e,title:e}},t);return r.addEventListener("click",o=>{n(),o.detail&&r.closest("section")?.focus({preventScroll:!0})}),r}function h(t){return new Promise((n,e)=>{t.oncomplete=t.onsuccess=()=>n(t.result),t.onabort=t.onerror=()=>e(t.error)})}function g(t,n){let e,r=()=>{if(e)return e;let o=indexedDB.open(t);return o.onupgradeneeded=()=>o.result.createObjectStore(n),e=h(o),e.then(a=>{a.onclose=()=>e=void 0},()=>{e=void 0}),e};return(o,a)=>r().then(s=>a(s.transaction(n,o).objectStore(n)))}var f;function y(){return f||(f=g("keyval-store","keyval")),f}function w(t,n,e=y()){return e("readwrite",r=>new Promise((o,a)=>{let s=r.get(t);s.onsuccess=function(){try{r.put(n(s.result),t),o(h(r.transaction))}catch(i){a(i)}},s.onerror=()=>a(s.error)}))}function v(t,n=y()){return n("readwrite",e=>(t.forEach(r=>e.delete(r)),h(e.transaction)))}var d="replhalf talk";var I="versions",z=50,O,S=()=>O??=g(d,"draft");function b(){let t=JSON.parse(localStorage.getItem(d)??"null"),n=sessionStorage.getItem(d);if(n===null)return t;let e=t??{text:n,images:{}};return t&&j({text:n,images:{}},!1),A(e),sessionStorage.removeItem(d),e}function A(t){localStorage.setItem(d,JSON.stringify(t))}var N;function E(){N??=navigator.storage?.persist?.()}var D=(t,n)=>t.text===n.text&&JSON.stringify(t.images)===JSON.stringify(n.images),x=t=>t.flatMap(({images:n})=>Object.values(n).map(({key:e})=>e));async function j({text:t,images:n},e){let r=[];await w(I,(o=[])=>{let a={text:t,images:n,time:Date.now(),wasReplaced:e},s=[a,...o.filter(c=>!D(c,a))],i=s.filter((c,p)=>s.slice(0,p).filter(k=>k.wasReplaced===c.wasReplaced).length<z),u=x([...i,b()??a]);return r=x(s).filter(c=>!u.includes(c)),i},S()),await v(r,S())}function M(t){let n=b()??{text:"",images:{}},e=n.text.trimEnd();return e.endsWith(t.trimEnd())?!1:(E(),A({...n,text:e?`${e}

---
${t}`:t}),!0)}var H={step:"The step on screen",walkthrough:"All the steps",count:"How often it works",failure:"A pair that failed"},T=t=>/^\w[\w.,=+-]*$/.test(t)?t:JSON.stringify(t);function $(t,{settings:n,pair:e}){let r=document.querySelector(".rh-player:not(.rh-copy *)"),{stage:o,stepId:a}=r?.dataset??{},i={...t==="step"?o==="labs"?{show:o,steps:a}:{show:"walkthrough",stage:o,steps:a}:{show:t},...n};return(t==="step"||t==="walkthrough")&&(i.pair=e),["```replhalf",...Object.entries(i).flatMap(([c,p])=>p?[`${c}: ${T(`${p}`)}`]:[]),"```",""].join(`
`)}function P({parentElement:t,data:n}){let e=JSON.parse(new TextDecoder().decode(n)),r=Object.entries(H).map(([u,c])=>l("label",{},l("input",{type:"radio",name:"kind",value:u}),c)),o=l("p",{class:"rh-small",role:"status"}),a=()=>{try{let u=M($(`${new FormData(i).get("kind")}`,e));o.textContent=`${u?"Added at the end":"It is already the last slide"}. Edit and download it on the Talk page.`}catch{o.textContent="It was not added: this browser’s storage is blocked or full."}},s=l("div",{role:"radiogroup","aria-label":"The slide to add"},...r),i=l("form",{class:"rh-editor rh-adding"},s,Object.assign(m("Add to my talk",a),{className:"rh-primary"}),o);i.querySelector("input")?.setAttribute("checked",""),t.querySelector("form")?.remove(),t.append(i)}export{P as default};
