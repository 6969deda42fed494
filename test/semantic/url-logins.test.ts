import { expect, it } from 'vitest';
import { hideCredentials } from '../../server/src/semantic/sensitivity/credentials';

it.each([
  ['amqp://s3cr3t@broker/shop', 'amqp://(hidden)@broker/shop'],
  ['https://bot:open s3cr3t@git.example.com/a', 'https://(hidden)@git.example.com/a'],
  ['postgres://shop:123/s3cr3t@db/shop', 'postgres://(hidden)@db/shop'],
  ['https://user:123/abc@host', 'https://(hidden)@host'],
  ['http://jo.doe:8/s3cr3t/@git.example.com/a.git', 'http://(hidden)@git.example.com/a.git'],
  ['oci://bot:12,s3cr3t@10.0.0.1:5000/charts', 'oci://(hidden)@10.0.0.1:5000/charts'],
])('hides the login of %s', (url, shown) => expect(hideCredentials(url)).toBe(shown));

it.each([
  'ssh://git@git.example.com/a.git',
  'https://example.com:8443/pkg@1.2',
  'https://registry.example.com:4873/@shop/web',
  'postgres://db:5432/shop',
  'http://web:8080 is run by ops@example.com',
])('leaves %s as it is', (text) => expect(hideCredentials(text)).toBe(text));
